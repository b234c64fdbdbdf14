<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="crypt" tilewidth="24" tileheight="24" tilecount="32" columns="8">
 <image source="crypt.png" width="192" height="96"/>
 <tile id="8">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="24" height="10"/>
  </objectgroup>
 </tile>
 <tile id="9">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="24" height="10"/>
  </objectgroup>
 </tile>
 <tile id="10">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="24" height="10"/>
  </objectgroup>
 </tile>
</tileset>
