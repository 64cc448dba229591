# The demo's emergency stop with and without ABS, over speed and grip:
#   vplant sweep vplant:sweep/abs-grid.yaml -o results
run: vplant:demo.yaml
grid:
  ecu.abs: [on, off]
  road.friction: [0.5, 0.75, 1]
  start.speed: {from: 60 km/h, to: 100 km/h, count: 3}
