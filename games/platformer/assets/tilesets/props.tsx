<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="props" tilewidth="64" tileheight="80" tilecount="3" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="lift">
  <properties>
   <property name="dx" type="float" value="0"/>
   <property name="dy" type="float" value="0"/>
   <property name="seconds" type="float" value="2.5"/>
  </properties>
  <image source="../images/lift.png" width="48" height="8"/>
 </tile>
 <tile id="1">
  <image source="../images/day_tree.png" width="64" height="80"/>
 </tile>
 <tile id="2">
  <image source="../images/dusk_tree.png" width="64" height="80"/>
 </tile>
</tileset>
