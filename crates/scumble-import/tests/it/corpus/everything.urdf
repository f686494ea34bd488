<?xml version="1.0" encoding="utf-8"?>
<!-- Every kind of joint and shape. -->
<robot name="Größe" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <material name="red"><color rgba="1 0 0 0.5"/></material>
  <material name="dotted"><texture filename="dots.png"/></material>
  <link name="base">
    <visual><origin xyz="0 0 0.5"/><geometry><box size="2 4 1"/></geometry><material name="red"/></visual>
    <collision><geometry><sphere radius="3"/></geometry></collision>
    <inertial><mass value="1"/></inertial>
  </link>
  <link name="arm">
    <visual name="tube"><geometry><cylinder radius="0.1" length="2"/></geometry><material name="dotted"/></visual>
  </link>
  <link name="Hand ü"><visual><geometry><capsule radius="0.1" length="0.2"/></geometry></visual></link>
  <link name="left"/>
  <link name="right"/>
  <link name="wheel"/>
  <link name="puck"/>
  <link name="drone"/>
  <joint name="shoulder" type="revolute">
    <parent link="base"/><child link="arm"/>
    <origin xyz="0 0 1" rpy="0 0 1.5707963267948966"/><axis xyz="0 2 0"/><limit lower="-2" upper="2"/>
  </joint>
  <joint name="wrist" type="fixed"><parent link="arm"/><child link="Hand ü"/><origin xyz="0 0 2"/></joint>
  <joint name="follow" type="prismatic">
    <parent link="Hand ü"/><child link="right"/><mimic joint="grip" multiplier="-1" offset="0.25"/>
  </joint>
  <joint name="grip" type="prismatic"><parent link="Hand ü"/><child link="left"/><limit upper="0.5"/></joint>
  <joint name="spin" type="continuous"><parent link="base"/><child link="wheel"/><limit lower="-1" upper="1"/></joint>
  <joint name="glide" type="planar"><parent link="base"/><child link="puck"/><axis xyz="0 0 1"/></joint>
  <joint name="fly" type="floating"><parent link="base"/><child link="drone"/></joint>
</robot>
