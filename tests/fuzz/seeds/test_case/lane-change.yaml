procedure: double_lane_change
exit_length: 15 m
offset: 3 m
#set
speed=60 km/h
