vehicle: car.yaml
can: {}
duration: 1 s
