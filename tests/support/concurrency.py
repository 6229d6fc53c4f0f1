import threading
from concurrent.futures import ThreadPoolExecutor


def at_once(function, arguments):
    barrier = threading.Barrier(len(arguments))

    def run(argument):
        barrier.wait()
        return function(argument)

    with ThreadPoolExecutor(len(arguments)) as threads:
        return list(threads.map(run, arguments))
