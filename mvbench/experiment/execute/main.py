"""The program that a worker runs."""

from mvbench.experiment.usage import imports

imports.follow()  # before anything that a run uses is imported, here and in a child that is not forked

if __name__ == "__main__":
    from mvbench.experiment.execute.supervisor import supervise

    supervise()
