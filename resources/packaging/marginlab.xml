<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-marginlab">
    <comment>MarginLab scene or lesson</comment>
    <sub-class-of type="application/json"/>
    <icon name="marginlab"/>
    <glob pattern="*.marginlab"/>
    <glob pattern="*.marginlesson"/>
  </mime-type>
</mime-info>
