"""What a run used: recording it while the run goes on, and telling later whether it has changed.

A `Usage` maps ``kind:name`` to a state. Paths are relative to the plug-in's folder, so a project can be moved.

========  ==========================================  ===============================
kind      name                                        state
========  ==========================================  ===============================
python                                                its version
mvbench   one of mvbench's modules                    a hash of its text
library   a distribution that mvbench itself loads    its version
package   any other distribution                      its version and a hash of it
program   MATLAB, Octave or R                         its version; the drivers' hash
module    a source file of the user's                 a hash of its text
file      any other file that was read                a hash of its bytes
path      a path that was looked for                  "file", "folder" or ""
listing   a folder that was listed                    a hash of the names in it
scripts   a folder on MATLAB's path                   a hash of its scripts' names
tree      likewise, with all its subfolders           a hash of their scripts' names
cwd                                                   the working folder
========  ==========================================  ===============================

On a Dask node, a path that only that node has is absolute, and its kind starts with ``node-``. So is a start-up
file or a package of Octave or R, on any machine.
"""
