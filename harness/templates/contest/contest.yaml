# An export hands this file to the contest system.
name: "The name of the folder"
# start_time: 2030-01-31T10:00:00+01:00
duration: "5:00:00"
# The booklet's cover has the day of start_time, a logo.png that lies here, and these.
# subtitle: Regional round
# author: The jury
# rules: rules.md
