#bench
procedure: steady_circle
radius: 40 m
increment: 1 m/s^2
up_to: 3 m/s^2
linear_range: 2 m/s^2
takes: [input.steering_angle, input.rl.drive_torque, input.fl.brake_torque]
limits: [understeer_gradient > 0, greatest_level > 2 m/s^2]
