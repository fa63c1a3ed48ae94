"""Prints trial.csv: made-up patients on a drug or a placebo, whose severity is rated at five visits."""

import math
import random

SEVERITIES = ["none", "mild", "moderate", "severe"]
THRESHOLDS = [-3.2, -1.2, 0.8]

draw = random.Random(1)
print("patient,age,drug,week,severity")
for patient in range(1, 161):
    own, age = draw.gauss(0, 1.3), draw.randint(20, 75)
    drug = "active" if patient % 2 else "placebo"
    for week in 0, 1, 2, 4, 6:
        # Both arms improve, most of all at first, and the drug adds to that.
        recovery = (1 - math.exp(-week / 2)) * (2.8 if drug == "active" else 0.9)
        chance = draw.random()
        score = own + 0.02 * (age - 50) - recovery + math.log(chance / (1 - chance))
        severity = SEVERITIES[sum(score > cut for cut in THRESHOLDS)]
        print(f"p{patient:03},{age},{drug},{week},{severity}")
