function found = exist(varargin)
% The built-in exist, with a note in mvbench's journal. It runs in the caller's workspace, which has the variables.
    found = evalin('caller', mvbench_call('exist', varargin));
    if found ~= 1 && (nargin == 1 || any(strcmp(varargin{2}, {'file', 'dir'})))
        mvbench_note('path', varargin{1});
    end
end
