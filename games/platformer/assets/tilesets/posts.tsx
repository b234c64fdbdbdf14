<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="posts" tilewidth="16" tileheight="32" tilecount="6" columns="6">
 <image source="../images/posts.png" width="96" height="32"/>
 <tile id="0" type="checkpoint"/>
 <tile id="2" type="goal">
  <animation>
   <frame tileid="2" duration="140"/>
   <frame tileid="3" duration="140"/>
   <frame tileid="4" duration="140"/>
   <frame tileid="5" duration="140"/>
  </animation>
 </tile>
</tileset>
