function mvbench_fit()
% Calls a method for mvbench, in MATLAB or Octave. transfer.py has the format of the job and of the answer.
    scratch = getenv('MVBENCH_JOB');
    file = fopen(fullfile(scratch, 'job'), 'r', 'ieee-le');
    job = take(file);
    fclose(file);
    try
        follow(scratch);
        cd(job.folder);
        addpath(job.folder);  % so that its helpers are found after a cd
        values = struct2cell(job.values);
        outputs = cell(size(job.outputs));
        seed_generators(job.seed);
        started = tic;
        [outputs{:}] = feval(job.name, values{:});
        answer.seconds = toc(started);
        answer.found = gathered(outputs, job.outputs, job.fields);
    catch failure
        answer = reported(failure);
    end
    mvbench_note('search', path);
    file = builtin('fopen', fullfile(scratch, 'answer'), 'w', 'ieee-le');
    put(file, answer);
    fclose(file);
    fclose(builtin('fopen', fullfile(scratch, 'done'), 'w'));
end

function yes = in_octave()
    yes = builtin('exist', 'OCTAVE_VERSION', 'builtin') > 0;
end

function follow(scratch)
% Puts functions that keep the journal before the built-in ones that use files.
    drivers = getenv('MVBENCH_DRIVERS');
    warning('off', 'MATLAB:dispatcher:nameConflict');
    if in_octave()
        warning('off', 'Octave:shadowed-function');
        crash_dumps_octave_core(false);
        folders = ostrsplit(path, pathsep);
        own = folders(strncmp(folders, matlabroot, numel(matlabroot)));
        own = own(~cellfun('isempty', regexp(own, '[\\/]octave[\\/]', 'once')));
        mvbench_note('own', own{:});
        plain = {'dlmread', 'read'; 'stat', 'path'; 'readdir', 'listing'; 'genpath', 'tree'; 'system', 'program'};
        for row = 1:size(plain, 1)
            forward(scratch, plain{row, 1}, sprintf('mvbench_note(''%s'', varargin{1:min(1, end)});', plain{row, 2}), '');
        end
        forward(scratch, '__wglob__', 'mvbench_note(''pattern'', varargin{:});', '');
        forward(scratch, 'glob', 'mvbench_note(''pattern'', varargin{:});', '');
        forward(scratch, 'addpath', 'mvbench_note(''search'', varargin{1});', 'mvbench_note(''search'', path);');
        forward(scratch, 'chdir', 'mvbench_note(''search'', varargin{:});', '');
        folders = {fullfile(drivers, 'octave')};
    else
        mvbench_note('own', matlabroot, prefdir);
        mvbench_note('program', '');  % save is not followed here
        folders = {};
    end
    forward(scratch, 'cd', 'mvbench_note(''search'', varargin{:});', '');
    mvbench_note('search', path);
    addpath(scratch, fullfile(drivers, 'both'), folders{:});
end

function forward(folder, name, before, after)
% Writes a function that calls the built-in one of its name between two statements.
    file = fopen(fullfile(folder, [name '.m']), 'w');
    fprintf(file, 'function varargout = %s(varargin)\n%s\n', name, before);
    fprintf(file, '[varargout{1:nargout}] = builtin(''%s'', varargin{:});\n%s\nend\n', name, after);
    fclose(file);
end

function seed_generators(seed)
    if in_octave()
        cellfun(@(name) feval(name, 'state', seed), {'rand', 'randn', 'rande', 'randg', 'randp'});
    else
        rng(mod(seed, 2^32), 'twister');
    end
end

function found = gathered(outputs, names, fields)
% Returns the outputs, and the fields of outputs, that have one of the wanted names.
    found = struct();
    for i = 1:numel(outputs)
        value = outputs{i};
        if isstruct(value) && isscalar(value) && ~strncmp(names{i}, 'history', 7)
            for name = fields(isfield(value, fields))
                if ~isfield(found, name{1})
                    found.(name{1}) = value.(name{1});
                end
            end
        elseif any(strcmp(names{i}, fields))
            found.(names{i}) = value;
        end
    end
    if isfield(found, 'labels') && (iscellstr(found.labels) || isa(found.labels, 'string'))
        [~, ~, found.labels] = unique(found.labels);
    elseif isfield(found, 'labels') && (issparse(found.labels) || isa(found.labels, 'categorical'))
        found.labels = full(double(found.labels));
    end
end

function answer = reported(failure)
    fprintf(2, '\nerror: %s\n', failure.message);
    drivers = getenv('MVBENCH_DRIVERS');
    for frame = reshape(failure.stack, 1, [])
        if ~isempty(frame.file) && ~strncmp(frame.file, drivers, numel(drivers))
            fprintf(2, '  in %s, line %d of %s\n', frame.name, frame.line, frame.file);
        end
    end
    answer.error = failure.message;
    lacks = {'Octave:bad-alloc', 'Octave:out-of-memory', 'MATLAB:nomem', 'MATLAB:array:SizeLimitExceeded'};
    answer.out_of_memory = any(strcmp(failure.identifier, lacks));
end

function value = take(file)
    head = fread(file, 3, 'double');
    rows = head(2);
    count = head(3);
    switch head(1)
        case 0
            value = [];
        case 1
            value = reshape(fread(file, rows * count, 'double'), rows, count);
        case 2
            value = reshape(fread(file, rows * count, 'double'), rows, count) ~= 0;
        case 3
            entries = reshape(fread(file, 3 * fread(file, 1, 'double'), 'double'), [], 3);
            value = sparse(entries(:, 1), entries(:, 2), entries(:, 3), rows, count);
        case 4
            bytes = uint8(fread(file, count, 'double')');
            if count == 0
                value = '';
            elseif in_octave()
                value = char(bytes);
            else
                value = native2unicode(bytes, 'UTF-8');
            end
        case 5
            value = cell(1, count);
            for i = 1:count
                value{i} = take(file);
            end
        case 6
            value = struct();
            for i = 1:count
                name = take(file);
                value.(name) = take(file);
            end
    end
end

function put(file, value)
    if isstruct(value) && isscalar(value)
        names = fieldnames(value);
        fwrite(file, [6, 1, numel(names)], 'double');
        for i = 1:numel(names)
            put(file, names{i});
            put(file, value.(names{i}));
        end
    elseif ischar(value)
        bytes = double(mvbench_bytes(value));
        fwrite(file, [4, 1, numel(bytes), bytes], 'double');
    elseif ~(isnumeric(value) || islogical(value))
        put(file, ['a value of class ' class(value)]);
    elseif ~isreal(value) && any(imag(value(:)))
        put(file, 'complex numbers');
    elseif issparse(value)
        [i, j, entries] = find(value);
        fwrite(file, [3; size(value)'; numel(i); i(:); j(:); real(double(entries(:)))], 'double');
    else
        fwrite(file, [1, size(value(:, :))], 'double');
        fwrite(file, full(real(double(value))), 'double');
    end
end
