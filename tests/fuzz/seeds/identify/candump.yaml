vehicle: vplant:vehicles/sedan.yaml
recording: {file: drive.log, dbc: bench.dbc, interface: can0}
steering: Motion.YawRate * 2 s
speed: Motion.WheelSpeedFL
match: {body.yaw_rate: Motion.YawRate}
fit:
  mass: [1200 kg, 2 t]
  front.tire.LMUY: [0.5, 1.5]
hold_out: 10 %
#recording
(100.000000) can0 00000200#1388000002000000
(100.600000) can0 00000200#1390640002000100
(100.700000) can1 00000200#0000000000000000
(101.200000) can0 00000200#13989CFF02000200
