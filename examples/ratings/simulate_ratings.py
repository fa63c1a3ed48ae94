"""Prints ratings.csv: made-up people who join a film club over a year, and give its films one to five stars."""

import datetime
import random

THRESHOLDS = [-1.7, -0.8, 0.1, 1.1]
OPENING = datetime.date(2024, 1, 1)

draw = random.Random(1)
# A film has an appeal for everyone, and two qualities on which tastes differ.
films = [[draw.gauss(0, spread) for spread in (0.5, 1, 1)] for _ in range(60)]
log = []
for user in range(1, 121):
    level, taste = draw.gauss(0, 0.4), [1, draw.gauss(0, 0.7), draw.gauss(0, 0.7)]
    joined = draw.randrange(330)
    for film in draw.sample(range(len(films)), draw.randint(15, 45)):
        liking = level + sum(a * b for a, b in zip(taste, films[film], strict=True))
        liking += draw.gauss(0, 0.5)
        day = OPENING + datetime.timedelta(draw.randint(joined, 365))
        log.append((day, user, film + 1, 1 + sum(liking > cut for cut in THRESHOLDS)))
print("day,user,film,stars")
for row in sorted(log):
    print(*row, sep=",")
