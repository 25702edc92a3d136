# Exported by harness. Digest of the package: 612dd35a7973b6f67199ed60be1213a1df371adc7879a91b3994160db20cbb10
# An export hands this file to the contest system.
name: "round"
# start_time: 2030-01-31T10:00:00+01:00
duration: "5:00:00"
id: round
start_time: '2099-01-01T10:00:00+00:00'
scoreboard_type: score
