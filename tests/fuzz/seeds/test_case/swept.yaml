procedure: swept_steer
vehicle: car.yaml
can: {}
lateral_acceleration: 2 m/s^2
sweep_to: 2 Hz
sweep_time: 10 s
