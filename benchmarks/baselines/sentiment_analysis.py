"""Linear classifiers on the words that a sentence contains (Wang and Manning, 2012)."""

from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from training_data import draw_epochs

from mlaudit_reference import Array, Arrays, Predict, Task
from mlaudit_reference._workloads.text import PAD

SVM_SHARE = 0.25  # the paper's beta; C = 1 and add-one smoothing are the paper's too


def words(tokens: Array) -> list[int]:
    return tokens[tokens != PAD].tolist()


def words_and_pairs(tokens: Array) -> list[tuple[int, ...]]:
    return [*zip(words(tokens)), *pairwise(words(tokens))]


def naive_bayes(task: Task) -> Predict:
    model = make_pipeline(CountVectorizer(analyzer=words, binary=True), MultinomialNB())
    model.fit(*draw_epochs(task))
    return lambda tokens: (model.predict_proba(tokens),)


def nb_svm(task: Task) -> Predict:
    tokens, labels = draw_epochs(task)
    vectorizer = CountVectorizer(analyzer=words_and_pairs, binary=True)
    present = vectorizer.fit_transform(tokens)
    negative, positive = MultinomialNB().fit(present, labels).feature_log_prob_
    log_ratios = positive - negative
    svm = LinearSVC(random_state=0, max_iter=10_000).fit(present.multiply(log_ratios), labels)
    weights = SVM_SHARE * svm.coef_[0] + (1 - SVM_SHARE) * np.abs(svm.coef_).mean()

    def predict(tokens: Array) -> Arrays:
        margins = vectorizer.transform(tokens) @ (weights * log_ratios) + SVM_SHARE * svm.intercept_
        return (np.stack([-margins, margins], 1),)

    return predict


METHODS = {"naive Bayes on words": naive_bayes, "NB-SVM on words and bigrams": nb_svm}
