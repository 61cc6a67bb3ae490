# Changes to targets that have a limit on each side.
extends: mini-1.0
benchmarks:
  image_classification: {target: {at_most: 0.99}}
  recommendation: {target: {at_least: null}}
  sentiment_analysis: {target: {at_most: null}}
  question_answering: {target: {better: lower}}
  speech_recognition: {target: {at_least: 0.01, at_most: 0.1}}
  translation: {target: {at_least: null, at_most: null, below: 5}}
  object_detection: {target: {metrics: {BBOX: {at_least: 0.6}, SEGM: null}}}
