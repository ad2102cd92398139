<forum name="Exampleton notice board">
  <topic>
    <message number="1" member="amber_otter" sent="2024-03-01 09:00">Close the square to cars. #CleanAirNow</message>
    <message number="2" member="brisk_heron" sent="2024-03-01 09:20" answers="1">And park where? #NoCarBan</message>
    <message number="3" member="cosy_newt" sent="2024-03-01 10:05" answers="2">At the tram stop.</message>
  </topic>
</forum>
