run: run.yaml
grid: {ecu.abs: [on, off]}
#run
can: vplant:bus/default.yaml
duration: 1 s
#journal
{"sweep":"0123456789abcdef","case":1,"verdict":"pass","reason":"","measures":[]}
