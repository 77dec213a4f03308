function mvbench_note(kind, varargin)
% Adds an entry to the journal for each name. journal.py has the kinds.
    if nargin < 2  % pwd may itself call cd, which comes here without a name
        return
    end
    file = builtin('fopen', [getenv('MVBENCH_JOB') filesep 'journal'], 'a');
    start = [uint8(kind), 0, mvbench_bytes(pwd), 0];
    for i = 1:numel(varargin)
        name = varargin{i};
        if ischar(name) || isa(name, 'string')
            fwrite(file, [start, mvbench_bytes(char(name)), 0]);
        end
    end
    fclose(file);
end
