function keyboard(varargin)
% Without a terminal, Octave's own would prompt for ever.
    error('mvbench:input', 'keyboard: nobody can type here; remove the call');
end
