run: run.yaml
random:
  vehicle.mass: {uniform: [1400 kg, 1.8 t]}
  road.friction: {normal: 0.9, deviation: 0.1, min: 0.5, max: 1.1}
  events.0.at: {one_of: [1 s, 500 ms]}
samples: 3
seed: 7
#run
vehicle: car.yaml
duration: 2 s
events: [{at: 1 s, set: {input.steering_angle: 5 deg}}]
#journal
{"sweep":"fuzzed","case":1,"verdict":"pass","reason":"","measures":[]}
{"sweep":"fuzzed","case":2,"verdict":"fail","reason":"rolled over","measures":[]}
{"sweep":"fuzzed","case":3,"verdict":"pass","reason":"","measures":[]}
