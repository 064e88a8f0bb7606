"""scikit-learn on flow tables, for the benchmarks beside this file."""
import json
import sys
import time
import warnings

import numpy as np
import polars as pl
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import f1_score
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC

warnings.simplefilter("ignore")


def scaled(seen, *others):
    logs = [np.sign(table) * np.log1p(abs(table)) for table in (seen, *others)]
    return map(StandardScaler().fit(logs[0]).transform, logs)


def spreading(rows, labels):
    return LabelSpreading(kernel="knn", n_neighbors=10, alpha=0.9, max_iter=200).fit(rows, labels)


def speed(flows_file, labels_file, fresh_file):
    """Trains LabelSpreading and then an SVC, and prints the seconds that classifying the fresh flows takes."""
    flows, fresh = scaled(*(pl.read_parquet(file).drop("id").to_numpy() for file in (flows_file, fresh_file)))
    given = pl.read_csv(labels_file)
    labels = np.full(len(flows), -1)
    labels[given["id"].to_numpy()] = (given["label"] == "p2p").to_numpy()
    svc = SVC(C=10, gamma=0.3).fit(flows, spreading(flows, labels).transduction_)
    start = time.process_time()
    svc.predict(fresh)
    print(time.process_time() - start)


def quality():
    """Reads one task from standard input, and prints each peer's F1 for each of its draws of labels."""
    task = json.load(sys.stdin)
    seen, fresh = scaled(np.array(task["seen"]), np.array(task["fresh"]))
    results = []
    for labels in map(np.array, task["draws"]):
        known = labels >= 0
        peers = [
            SVC(C=10, class_weight="balanced").fit(seen[known], labels[known]),
            ExtraTreesClassifier(200, random_state=0).fit(seen[known], labels[known]),
            spreading(seen, labels),
        ]
        results.append([f1_score(task["answers"], peer.predict(fresh)) for peer in peers])
    print(json.dumps(results))


{"speed": speed, "quality": quality}[sys.argv[1]](*sys.argv[2:])
