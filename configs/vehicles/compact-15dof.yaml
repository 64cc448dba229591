# A published teaching example. It is soft: a real tire has 3 to 4 times the cornering stiffness of such
# examples, and a real body about 10 times this torsional stiffness. This damping leaves the torsion mode
# overdamped. Wheel radius and inertia, roll centres, brake gains and the pedal are ours, and synthetic.
model: full
mass: 1420 kg
yaw_inertia: 1850 kg*m^2
roll_inertia: 1250 kg*m^2     # these two were published the other way round
pitch_inertia: 2100 kg*m^2
cg_height: 0.52 m
steering: {ratio: 16.5, ackermann: 1}
torsion: {stiffness: 85 kN*m/rad, damping: 12 kN*m*s/rad, twist_steer: 1}
brakes: {pedal_pressure: 150 bar}
front:
  distance: 1.2455 m          # 53 % of the weight in front, on a wheelbase of 2.65 m
  track: 1.52 m
  wheel_radius: 0.3 m
  wheel_inertia: 1 kg*m^2
  brake_gain: 22 N*m/bar
  tire: vplant:tires/exponential.yaml
  suspension:
    unsprung_mass: 12 kg
    spring_rate: 22 kN/m
    damping: 1800 N*s/m
    # About 4.5 deg/g. Past 3 deg, springs and bars together are 18 % softer.
    anti_roll_stiffness: [[2.9 deg, 38 kN*m/rad], [3.1 deg, 26.6 kN*m/rad]]
    roll_center_height: 0.06 m
    tire_vertical_stiffness: 180 kN/m
    tire_stiffness_exponent: 0.7
rear:
  distance: 1.4045 m
  track: 1.50 m
  wheel_radius: 0.3 m
  wheel_inertia: 1 kg*m^2
  brake_gain: 9 N*m/bar
  tire: vplant:tires/exponential.yaml
  suspension:
    unsprung_mass: 15 kg
    spring_rate: 19.5 kN/m
    damping: 1650 N*s/m
    anti_roll_stiffness: [[2.9 deg, 23 kN*m/rad], [3.1 deg, 14.9 kN*m/rad]]
    roll_center_height: 0.10 m
    tire_vertical_stiffness: 180 kN/m
    tire_stiffness_exponent: 0.7
