name: Brakes <b>&</b> stays straight
duration: 2 s
start: {speed: 20 m/s}
ecu: {abs: true, esc: false, timeout: 50 ms}
events: [{at: 2 ms, name: braking, set: {input.brake_pedal: 1}}]
measures: {stop: {distance_to: body.speed < 1 m/s, from: event.braking}}
checks: [{never: can.chassis.Status.EscActive}]
#set
road.friction=0.4
