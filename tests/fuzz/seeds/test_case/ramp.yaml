procedure: slowly_increasing_steer
vehicle: car.yaml
can: {}
rate: 20 deg/s
