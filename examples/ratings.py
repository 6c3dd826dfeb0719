"""Fit the hybrid to generated ratings, use it, and ask what the data determine.

python examples/ratings.py
"""

from plident import ratings

table = ratings.generate(users=200, items=100, each=30)
train = tuple(column[1000:] for column in table)
valid = tuple(column[:500] for column in table)
test = tuple(column[500:1000] for column in table)

model = ratings.fit(train, ratings.Settings("hybrid", factors=3), valid=valid)
result = ratings.evaluate(model, test)
print(f"Test RMSE {result.rmse:.3f}, MAE {result.mae:.3f}, NDCG@10 {result.ndcg:.3f}")

for row in ratings.recommend(model, users=[0], top=3):
    chances = model.predict([row.user], [row.item]).probabilities[0]
    print(f"For user {row.user}: item {row.item}, mean {row.mean:.2f}, chances {chances.round(2)}")

report = ratings.identify(model, cells=[(0, 99), (0, "a new item")])
print(f"{report.parameters} parameters, rank {report.rank_at_least} to {report.rank_at_most}")
for cell in report.predictions:
    print(f"User {cell.user}, item {cell.item}: determined by the {cell.determined_by}")
