procedure: sine_with_dwell
vehicle: car.yaml
can: {}
speed: 70 km/h
reference_angle: 30 deg
multiples: [1.5, 5]
events: [{at: 1 s, set: {input.fl.brake_torque: 100 N*m}}]
measures: {slip: {max: abs(body.sideslip)}}
checks: [{always: body.vx > 1 m/s}]
limits: yaw_ratio_1000ms < 20 %
