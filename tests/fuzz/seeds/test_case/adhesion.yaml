procedure: adhesion_utilisation
speed: 60 km/h
road: {friction: 0.3}
limits: [distance < distance_without_ecu]
