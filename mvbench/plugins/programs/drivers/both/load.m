function varargout = load(varargin)
% The built-in load, with a note in mvbench's journal.
    name = mvbench_mat_file('read', varargin);
    loaded = builtin('load', varargin{:});
    if nargout > 0
        varargout = {loaded};
    elseif isstruct(loaded)
        for field = fieldnames(loaded)'
            assignin('caller', field{1}, loaded.(field{1}));
        end
    else  % a table of numbers, which is named after its file
        [~, stem] = fileparts(name);
        stem = regexprep(stem, '[^A-Za-z0-9_]', '_');
        assignin('caller', regexprep(stem, '^([^A-Za-z])', 'X$1'), loaded);
    end
end
