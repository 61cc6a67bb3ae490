"""A script written for mlperf-logging writes the same bytes after its import is changed."""

import logging

import pytest
from mlperf_logging.mllog import constants as peer_constants

import mllog

PRELUDE = """
import logging, os, sys
logger = mllog.get_mllogger()
def say(value): logger.event("n", value, time_ms=5)
"""
SCRIPTS = {
    "positional": """
logger.start("a", 1.5, {"epoch_num": 1}, "space", 123, 1, True)
logger.end("a", [1, "é"], None, None, 124.5)
logger.event(key=mllog.constants.SEED, value={"x": None, "y": True}, time_ms=0)
""",
    "stack-offset": """
def wrapper(): logger.event("a", time_ms=1, stack_offset=2)
wrapper()
mllog.config(default_stack_offset=2)
say(1)
""",
    "defaults": """
mllog.config(default_namespace="w", default_clear_line=True, root_dir=os.getcwd(), filename="out.log")
say(1)
logger.event("a", time_ms=1, clear_line=False)
""",
    "own-logger": """
own = logging.getLogger("own")
own.setLevel(logging.INFO)
handler = logging.StreamHandler(sys.stdout)
handler.setFormatter(logging.Formatter("%(name)s %(levelname)s %(message)s"))
own.addHandler(handler)
mllog.config(logger=own, filename="out.log")
say("100%s")
mllog.mllog.MLLogger(own, "space", 1, False, os.getcwd()).event("a", time_ms=1)
""",
    "handler-added": "logger.logger.addHandler(logging.FileHandler('out.log')); say(1)",
    "handler-added-by-name": """
logging.getLogger(mllog.constants.DEFAULT_LOGGER_NAME).addHandler(logging.FileHandler("out.log"))
say(1)
""",
    "stdout-removed": "mllog.config(filename='out.log'); logger.logger.handlers.pop(0); say(1)",
    "file-removed-and-added-again": """
mllog.config(filename="out.log")
say(1)
for handler in [h for h in logger.logger.handlers if isinstance(h, logging.FileHandler)]:
    logger.logger.removeHandler(handler)
    handler.close()
say(2)
mllog.config(filename="out.log")
say(3)
""",
    "level-raised": "say(1); logger.logger.setLevel(logging.ERROR); say(2)",
    "filter": "logger.logger.addFilter(lambda record: 'drop' not in record.msg); say('drop'); say(1)",
    "swapped-and-restored": """
before = logger.logger
logger.logger = logging.Logger("quiet")
say(1)
logger.logger = before
say(2)
""",
    "inner-module": "print(mllog.mllog.get_caller(1, os.getcwd()), mllog.mllog.LOG_TEMPLATE)",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_same_output_as_the_peer(python, tmp_path, name):
    outputs = []
    file = tmp_path / "out.log"
    for statement in ("from mlperf_logging import mllog", "import mllog"):
        file.write_text("")
        outputs.append((python(statement + PRELUDE + SCRIPTS[name]).stdout, file.read_text()))
    assert outputs[0] == outputs[1]
    assert any(outputs[1])


def test_metadata_may_replace_the_call_site():
    with mllog.capture() as events:
        mllog.MLLogger(stdout=False).event("a", metadata={"lineno": 7, "file": "x.py", "more": 1})
    assert events[0].metadata == {"file": "x.py", "lineno": 7, "more": 1}


def test_a_stack_offset_past_the_top_names_the_script(python, read):
    done = python("import mllog\nmllog.get_mllogger().event('a', stack_offset=9)")
    assert read(done.stdout)[0]["metadata"]["lineno"] == 2


def test_a_file_that_the_own_logger_already_writes_is_not_doubled(python, read, log):
    python("""
        import logging, mllog
        own = logging.getLogger("own")
        own.addHandler(logging.FileHandler("result_0.txt"))
        mllog.config(logger=own, filename="result_0.txt")
        mllog.get_mllogger().event("a")
    """)
    assert len(read(log)) == 1


def test_a_logger_without_handlers_warns():
    with pytest.warns(mllog.LogWarning, match="has no handler"):
        mllog.MLLogger(logging.Logger("bare")).event("a")


def test_constants_has_all_of_the_peers_names():
    theirs = {name: value for name, value in vars(peer_constants).items() if not name.startswith("_")}
    assert len(theirs) > 100
    assert {name: getattr(mllog.constants, name, None) for name in theirs} == theirs


def test_constants_has_every_key_of_the_bundled_rules():
    import mlaudit

    rulesets = map(mlaudit.load_ruleset, mlaudit.ruleset_names())
    keys = {key for ruleset in rulesets if not ruleset.records for key in ruleset.keys}
    assert "lora_rank" in keys
    assert keys - {value for name, value in vars(mllog.constants).items() if name.isupper()} == set()


LIBRARY = """
import mlperf_logging.mllog.constants as constants
from mlperf_logging import mllog as theirs
from mlperf_logging.mllog import get_mllogger
from mlperf_logging.mllog.mllog import MLLogger
assert theirs is mllog and MLLogger is mllog.MLLogger and constants is mllog.constants
get_mllogger().event(constants.SEED, 1)
"""


def test_alias_leaves_the_rest_of_the_peer_working(python, read):
    code = f"import mllog; mllog.alias_mlperf_logging(); mllog.alias_mlperf_logging(){LIBRARY}"
    done = python(code + "import mlperf_logging.compliance_checker.mlp_parser")
    assert read(done.stdout)[0]["key"] == "seed"


def test_alias_without_the_peer_installed(python, read, tmp_path):
    (tmp_path / "mllog").symlink_to(mllog.__path__[0])
    code = f"""
import importlib.util
import mllog
assert importlib.util.find_spec("mlperf_logging") is None
mllog.alias_mlperf_logging(){LIBRARY}"""
    assert read(python(code, options=["-S"]).stdout)[0]["key"] == "seed"


def test_alias_after_the_peer_is_imported_is_refused(python):
    done = python("import mlperf_logging.mllog, mllog; mllog.alias_mlperf_logging()", status=1)
    assert "already imported" in done.stderr


def test_import_loads_only_the_standard_library(python):
    done = python("""
        import sys
        before = set(sys.modules)
        from mllog import *
        MLLogger(stdout=False).event("a", 1)
        print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
    """)
    assert done.stdout == "mllog\n"
