"""Times basic operations, in the manner of Baidu's DeepBench. Only the two backends import a framework."""
