# Runs the mini suite. Untested: no container engine was at hand.
#   docker build -t mlaudit .
#   docker run --rm -v "$PWD/submissions:/out" -v mlaudit-data:/data mlaudit [BENCHMARK...]
FROM python:3.11-slim

WORKDIR /src
COPY pyproject.toml README.md NOTICE ./
COPY mllog mllog
COPY checker checker
COPY rules rules
COPY reference reference
RUN pip install --no-cache-dir ".[torch,tensorflow]"

ENV MLAUDIT_DATA_DIR=/data
WORKDIR /out
ENTRYPOINT ["mlaudit", "run", "--output", "/out"]
