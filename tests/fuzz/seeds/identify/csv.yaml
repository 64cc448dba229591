vehicle: car.yaml
note: "two\nlines"
recording: {file: drive.csv, from: 0.1 s, to: 1.5 s, every: 50 ms}
steering: -steer
speed: Speed * 1 km/h
match:
  sensor.yaw_rate: yaw_rate_dps
  sensor.ay: {measured: "'Lat Acc'", weight: 0.3}
fit:
  front.tire.cornering_stiffness: [20 kN/rad, 100 kN/rad]
  front.tire.friction, rear.tire.friction: [0.6, 1.3]
  sensors.yaw_rate.bias: [-2 deg/s, 0]
hold_out: {from: 1.2 s, to: 1.4 s}
#recording
time [s],Steer [deg],Speed,yaw_rate_dps,Lat Acc [g]
0,0,50,0,0
0.8,10,51,-3,-0.1
1.6,-10,52,3,0.1
