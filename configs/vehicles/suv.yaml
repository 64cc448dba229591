# A tall, laden, all-wheel-drive SUV that spins in a sine-with-dwell unless an ESC steps in. Its figures are synthetic.
model: full
mass: 1950 kg
yaw_inertia: 3700 kg*m^2
roll_inertia: 850 kg*m^2
pitch_inertia: 3200 kg*m^2
cg_height: 0.72 m
width: 1.88 m
length: 4.70 m
steering:
  ratio: 16.5
  ackermann: 0.7
  max_angle: 35 deg
  caster_trail: 25 mm
  parking_torque: 700 N*m
  arm: 0.14 m
front:
  distance: 1.38 m
  track: 1.60 m
  wheel_inertia: 1.8 kg*m^2
  tire: vplant:tires/passenger.tir
  brake_gain: 28 N*m/bar
  camber: -0.5 deg
  compliance_steer: 0.12 deg/kN
  suspension:
    unsprung_mass: 48 kg
    spring_rate: 32 kN/m
    damping: 2100 N*s/m
    rebound_damping: 3300 N*s/m
    stops: {compression: 90 mm, extension: 110 mm, rate: 200 kN/m}
    anti_roll_stiffness: 56 kN*m/rad
    roll_center_height: 0.10 m
    tire_vertical_damping: 100 N*s/m
    camber_gain: -20 deg/m
    roll_steer: -0.04
rear:
  distance: 1.42 m
  track: 1.60 m
  wheel_inertia: 1.7 kg*m^2
  tire: vplant:tires/passenger.tir
  brake_gain: 11.5 N*m/bar
  camber: -1.2 deg
  compliance_steer: 0.02 deg/kN
  suspension:
    unsprung_mass: 46 kg
    spring_rate: 36 kN/m
    damping: 2100 N*s/m
    rebound_damping: 3300 N*s/m
    stops: {compression: 95 mm, extension: 110 mm, rate: 200 kN/m}
    anti_roll_stiffness: 15 kN*m/rad
    roll_center_height: 0.16 m
    tire_vertical_damping: 100 N*s/m
    camber_gain: -25 deg/m
    roll_steer: 0.03
torsion:
  stiffness: 18 kN*m/deg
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
  driven: all
  front_share: 0.5
  torque: [[1000 rpm, 240 N*m], [1800 rpm, 360 N*m], [4200 rpm, 360 N*m], [6200 rpm, 265 N*m]]
  drag_torque: 15 N*m
  max_speed: 6500 rpm
  lag: 100 ms
  gears: [3.6, 2.1, 1.4, 1.0, 0.8, 0.66]
  reverse: 3.3
  final_drive: 3.6
  efficiency: 0.92
  shift_speed: 5000 rpm
aero:
  drag_area: 0.98 m^2
  side_area: 6 m^2
  side_center: 0.5 m
sensors:
  position: {x: 0.1 m, z: -0.15 m}
  wheel_speed: {teeth: 48, cutoff: 0.1 m/s, noise: 0.01 m/s, latency: 1 ms}
  yaw_rate: {bias: 0.05 deg/s, noise: 0.1 deg/s, resolution: 0.01 deg/s, latency: 4 ms}
  ax: {bias: 0.02 m/s^2, noise: 0.04 m/s^2, resolution: 0.005 m/s^2, latency: 4 ms}
  ay: {bias: -0.02 m/s^2, noise: 0.04 m/s^2, resolution: 0.005 m/s^2, latency: 4 ms}
  steering_angle: {resolution: 0.1 deg, latency: 4 ms}
  pressure: {noise: 0.1 bar, resolution: 0.05 bar, latency: 1 ms}
