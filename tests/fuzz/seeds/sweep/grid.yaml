run: run.yaml
grid:
  vehicle: [car.yaml]
  road: [{friction: 0.3}, {friction: 1}]
  start.speed: {from: 0, to: 72 km/h, count: 2}
#run
duration: 1 s
measures: {fastest: {max: body.vx}}
checks: [{always: body.vx < 10 m/s}]
#journal
{"sweep":"fuzzed","case":1,"verdict":"pass","reason":"","measures":[0.0]}
{"sweep":"fuzzed","case":2,"verdict":"fail","reason":"=too, \"fast\"","measures":[20.0]}
{"sweep":"fuzzed","case":3,"verdict":"invalid","reason":"diverged","measures":[null]}
{"sweep":"fuzzed","case":4,"verd
