function bytes = mvbench_bytes(text)
% Returns text as a row of UTF-8, which is how Octave holds it.
    if builtin('exist', 'OCTAVE_VERSION', 'builtin')
        bytes = uint8(text(:)');
    else
        bytes = unicode2native(text(:)', 'UTF-8');
    end
end
