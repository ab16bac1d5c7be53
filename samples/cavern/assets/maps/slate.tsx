<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="slate" tilewidth="16" tileheight="16" tilecount="40" columns="8">
 <image source="slate.png" width="128" height="80"/>
 <tile id="0" type="solid"/>
 <tile id="1" type="solid"/>
 <tile id="2" type="solid"/>
 <tile id="3" type="solid"/>
 <tile id="4" type="solid"/>
 <tile id="5" type="solid"/>
 <tile id="6" type="solid"/>
 <tile id="7" type="solid"/>
 <tile id="8" type="solid"/>
 <tile id="9" type="solid"/>
 <tile id="10" type="solid"/>
 <tile id="11" type="solid"/>
 <tile id="12" type="solid"/>
 <tile id="13" type="solid"/>
 <tile id="14" type="solid"/>
 <tile id="15" type="solid"/>
 <tile id="16" type="slope">
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,16 16,0 16,16"/></object></objectgroup>
 </tile>
 <tile id="17" type="slope">
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,0 16,16 0,16"/></object></objectgroup>
 </tile>
 <tile id="18" type="solid"/>
 <tile id="19" type="solid"/>
 <tile id="20" type="oneWay">
  <objectgroup><object id="1" x="0" y="0" width="16" height="4"/></objectgroup>
 </tile>
 <tile id="21" type="spikes">
  <properties><property name="trigger" value="hazard"/></properties>
  <objectgroup><object id="1" x="0" y="12" width="16" height="4"/></objectgroup>
 </tile>
 <tile id="22" type="crate">
  <objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="23" type="gate">
  <objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup>
 </tile>
 <tile id="24" type="pool">
  <properties><property name="trigger" value="hazard"/></properties>
  <objectgroup><object id="1" x="0" y="8" width="16" height="8"/></objectgroup>
  <animation><frame tileid="24" duration="180"/><frame tileid="25" duration="180"/><frame tileid="26" duration="180"/><frame tileid="27" duration="180"/></animation>
 </tile>
 <tile id="30" type="solid"/>
</tileset>
