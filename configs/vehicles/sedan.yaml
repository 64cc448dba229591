# The default car: a mid-size, front-wheel-drive sedan. Its figures are synthetic, and typical of the class.
model: full
mass: 1550 kg
yaw_inertia: 2650 kg*m^2
roll_inertia: 560 kg*m^2
pitch_inertia: 2300 kg*m^2
cg_height: 0.52 m
width: 1.82 m
length: 4.75 m
steering:
  ratio: 15.5
  ackermann: 0.7
  max_angle: 35 deg
  caster_trail: 25 mm
  parking_torque: 550 N*m
  arm: 0.14 m
front:
  distance: 1.22 m
  track: 1.58 m
  wheel_inertia: 1.4 kg*m^2
  tire: {file: vplant:tires/passenger.tir, LMUY: 1.06}
  brake_gain: 24 N*m/bar
  camber: -1 deg
  compliance_steer: 0.14 deg/kN
  suspension:
    unsprung_mass: 42 kg
    spring_rate: 28 kN/m
    damping: 1700 N*s/m
    rebound_damping: 2800 N*s/m
    stops: {compression: 75 mm, extension: 100 mm, rate: 200 kN/m}
    anti_roll_stiffness: 37 kN*m/rad
    roll_center_height: 0.07 m
    tire_vertical_damping: 100 N*s/m
    camber_gain: -35 deg/m
    roll_steer: -0.04
rear:
  distance: 1.56 m
  track: 1.57 m
  wheel_inertia: 1.2 kg*m^2
  tire: {file: vplant:tires/passenger.tir, LMUY: 1.1, LKY: 1.05}   # a little wider than in front
  brake_gain: 8 N*m/bar
  camber: -1.6 deg
  compliance_steer: 0.01 deg/kN
  suspension:
    unsprung_mass: 38 kg
    spring_rate: 25 kN/m
    damping: 1400 N*s/m
    rebound_damping: 2300 N*s/m
    stops: {compression: 85 mm, extension: 100 mm, rate: 200 kN/m}
    anti_roll_stiffness: 8 kN*m/rad
    roll_center_height: 0.11 m
    tire_vertical_damping: 100 N*s/m
    camber_gain: -40 deg/m
    roll_steer: 0.06
torsion:
  stiffness: 22 kN*m/deg
  damping: 800 N*m*s/rad
brakes:
  pedal_pressure: 160 bar
  lag: 30 ms
  circuits: diagonal
  valves:
    inlet_rate: 1000 bar/s
    outlet_rate: 1500 bar/s
    lag: 2 ms
    pump: {rate: 500 bar/s, max_pressure: 160 bar}
driveline:
  driven: front
  torque: [[1000 rpm, 190 N*m], [1800 rpm, 280 N*m], [4200 rpm, 280 N*m], [6200 rpm, 205 N*m]]
  drag_torque: 15 N*m
  max_speed: 6500 rpm
  lag: 100 ms
  gears: [3.6, 2.1, 1.4, 1.0, 0.8, 0.66]
  reverse: 3.3
  final_drive: 3.6
  efficiency: 0.92
  shift_speed: 5000 rpm
aero:
  drag_area: 0.64 m^2
  side_area: 4.5 m^2
  side_center: 0.5 m
sensors:
  position: {x: 0.1 m, z: -0.15 m}
  wheel_speed: {teeth: 48, cutoff: 0.1 m/s, noise: 0.01 m/s, latency: 1 ms}
  yaw_rate: {bias: 0.05 deg/s, noise: 0.1 deg/s, resolution: 0.01 deg/s, latency: 4 ms}
  ax: {bias: 0.02 m/s^2, noise: 0.04 m/s^2, resolution: 0.005 m/s^2, latency: 4 ms}
  ay: {bias: -0.02 m/s^2, noise: 0.04 m/s^2, resolution: 0.005 m/s^2, latency: 4 ms}
  steering_angle: {resolution: 0.1 deg, latency: 4 ms}
  pressure: {noise: 0.1 bar, resolution: 0.05 bar, latency: 1 ms}
