"""Saves the toy as a scikit-learn pipeline, for MLServer and MLflow, in the current folder. Runs in their venv."""

import json
from pathlib import Path

import joblib
import mlflow.sklearn
import numpy as np
import toy
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

classifier = LogisticRegression()
model = make_pipeline(CountVectorizer(analyzer="char", vocabulary=list(toy.WEIGHTS)), classifier)
model.fit([toy.BAD, toy.GOOD], toy.LABELS)
classifier.coef_, classifier.intercept_ = np.array([list(toy.WEIGHTS.values())]), np.array([toy.logit("")], float)

Path("mlserver").mkdir()
joblib.dump(model, "mlserver/model.joblib")
settings = {"name": "toy", "implementation": "mlserver_sklearn.SKLearnModel", "parameters": {"uri": "model.joblib"}}
Path("mlserver/model-settings.json").write_text(json.dumps(settings))

for method in ("predict", "predict_proba"):
    mlflow.sklearn.save_model(
        model, method, serialization_format="cloudpickle", pyfunc_predict_fn=method, pip_requirements=[]
    )
