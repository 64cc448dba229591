# A Toyota RAV4 of 2016 to 2018. Each figure is assumed, typical of the class, unless its line says otherwise:
#   opendbc  as commaai/opendbc has it for this model; its mass includes a load, and it estimates what is so marked
#   review   from the data table of Larry Weitzman's review in Lake Tahoe News, February 2015
#   fitted   by `vplant identify` to one minute of a nearly straight highway, which says nothing of grip, roll or
#            brakes (docs/validation.md). Data: Schafer, Santana, Haden and Biasini, "A Commute in Data: The
#            comma2k19 Dataset", arXiv:1812.05752; MIT licence, (c) 2018 comma.ai.
model: full
mass: 1791.6 kg               # opendbc
yaw_inertia: 2951 kg*m^2      # opendbc's estimate
roll_inertia: 720 kg*m^2
pitch_inertia: 2600 kg*m^2
cg_height: 0.65 m
width: 1.844 m                # review
length: 4.569 m               # review
steering:
  ratio: 16.88                # opendbc
  ackermann: 0.7
  max_angle: 32 deg
  caster_trail: 25 mm
  parking_torque: 650 N*m
  arm: 0.14 m
front:
  distance: 1.166 m           # opendbc's estimate, within its wheelbase of 2.65 m
  track: 1.56 m               # review
  wheel_radius: 0.35 m
  wheel_inertia: 1.9 kg*m^2
  # The synthetic tire. LKY gives the axles opendbc's estimates of 121.6 and 151.0 kN/rad at static load.
  tire: {file: vplant:tires/passenger.tir, LKY: 0.821}
  brake_gain: 31 N*m/bar
  suspension:
    unsprung_mass: 46 kg
    spring_rate: 32 kN/m
    damping: 2000 N*s/m
    rebound_damping: 3200 N*s/m
    stops: {compression: 85 mm, extension: 105 mm, rate: 200 kN/m}
    anti_roll_stiffness: 48 kN*m/rad
    roll_center_height: 0.09 m
    tire_vertical_damping: 100 N*s/m
    camber_gain: -25 deg/m
rear:
  distance: 1.484 m           # opendbc's estimate
  track: 1.56 m               # review
  wheel_radius: 0.35 m
  wheel_inertia: 1.7 kg*m^2
  tire: {file: vplant:tires/passenger.tir, LKY: 1.128}
  brake_gain: 10 N*m/bar
  suspension:
    unsprung_mass: 42 kg
    spring_rate: 30 kN/m
    damping: 1700 N*s/m
    rebound_damping: 2700 N*s/m
    stops: {compression: 90 mm, extension: 105 mm, rate: 200 kN/m}
    anti_roll_stiffness: 12 kN*m/rad
    roll_center_height: 0.14 m
    tire_vertical_damping: 100 N*s/m
    camber_gain: -30 deg/m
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
  torque: [[1000 rpm, 160 N*m], [4100 rpm, 233 N*m], [6000 rpm, 209 N*m]]   # the last two points: review
  drag_torque: 15 N*m
  max_speed: 6400 rpm
  lag: 100 ms
  gears: [3.3, 1.9, 1.4, 1.0, 0.7, 0.6]
  final_drive: 4.1
  efficiency: 0.9
  shift_speed: 5000 rpm
aero:
  drag_area: 0.88 m^2
  side_area: 5.5 m^2
  side_center: 0.5 m
sensors:
  wheel_speed: {teeth: 48, cutoff: 0.1 m/s}
  yaw_rate:
    bias: -0.37 deg/s         # fitted; it is that one car's
    resolution: 0.244 deg/s   # opendbc's DBC
  steering_angle:
    resolution: 0.1 deg       # opendbc's DBC
