# An export hands this file to the contest system.
name: "round"
# start_time: 2030-01-31T10:00:00+01:00
duration: "5:00:00"
