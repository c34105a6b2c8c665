"""Fit the model that turns scores into the chance that a sentence is usable unedited:
`python -m export.models.sentences.fit_quality`. Run it again after retraining the judge."""

import json

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from export.models.sentences.graded import RATED, USABLE, read_graded
from tasks.sentences import quality
from tasks.sentences.concept_tag import work_for
from tasks.sentences.request import SentencesRequest
from tasks.sentences.work import Attempt


def fit_quality() -> None:
    rated = read_graded(RATED)
    attempts = [
        (Attempt(text=text, likelihood=likelihood), work_for(asked, SentencesRequest()))
        for _, asked, text, likelihood in rated
    ]
    features = quality.features(attempts)[:, 1:]
    usable = np.array([each.grade >= USABLE for each in rated])
    sets = [" ".join(each.asked.concepts) for each in rated]
    model = LogisticRegression(max_iter=1000)
    held_out = cross_val_predict(
        model, features, usable, groups=sets, cv=GroupKFold(10), method="predict_proba"
    )[:, 1]
    print(f"{usable.mean():.0%} of {len(usable)} usable; AUC {roc_auc_score(usable, held_out):.2f}")
    for least in (0.4, 0.5, 0.6, 0.7, 0.8):
        kept = held_out >= least
        print(f"From {least}: {kept.mean():.0%} are kept, and {usable[kept].mean():.0%} usable")
    model.fit(features, usable)
    weights = np.round([*model.intercept_, *model.coef_[0]], 3)
    quality.MODEL.write_text(json.dumps(weights.tolist()) + "\n")


if __name__ == "__main__":
    fit_quality()
