function name = mvbench_mat_file(kind, words)
% Notes and returns the file among the arguments of load or save.
    words = [cellfun(@char, words, 'UniformOutput', false), {'matlab.mat'}];
    is_option = strncmp(words, '-', 1) | [false, strcmp(words(1:end - 1), '-struct')];
    name = words{find(~is_option, 1)};
    mvbench_note(kind, name);
    [~, ~, extension] = fileparts(name);
    if isempty(extension)
        mvbench_note(kind, [name '.mat']);
    end
end
