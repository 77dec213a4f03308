function text = mvbench_call(name, words)
% Returns the call of a built-in function as text for evalin, which fetches the arguments from here.
    persistent held
    if nargin == 0
        text = held;
    else
        held = words;
        text = ['builtin(''' name ''', mvbench_call(){:})'];
    end
end
