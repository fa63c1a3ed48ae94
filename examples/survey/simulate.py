"""Prints survey.csv: made-up patients of 60 clinics, who rate their care."""

import math
import random

ANSWERS = ["poor", "fair", "good", "excellent"]
THRESHOLDS = [-1.6, -0.2, 1.4]
# Each insurance's effect at each threshold. The uninsured are split: that breaks proportional odds.
INSURANCE = {"public": [0.0] * 3, "private": [0.5] * 3, "uninsured": [-1.0, -0.3, 0.5]}

draw = random.Random(1)
print("clinic,weight,age,sex,insurance,wait,rating")
for clinic in range(1, 61):
    quality, usual_wait = draw.gauss(0, 0.5), draw.uniform(15, 60)
    for _ in range(20):
        age, sex = draw.randint(18, 90), draw.choice(["female", "male"])
        (insurance,) = draw.choices(list(INSURANCE), [5, 3, 2])
        wait = round(usual_wait * draw.lognormvariate(0, 0.3))
        chance = draw.random()
        score = quality + 0.02 * (age - 50) - 0.03 * (wait - 40)
        score += math.log(chance / (1 - chance))
        pairs = zip(THRESHOLDS, INSURANCE[insurance], strict=True)
        rating = ANSWERS[sum(score + effect > cut for cut, effect in pairs)]
        weight = round(draw.uniform(800, 2400) * (1.5 if age < 35 else 1), 1)
        noted = "" if draw.random() < 0.03 else wait
        print(f"c{clinic:02},{weight},{age},{sex},{insurance},{noted},{rating}")
