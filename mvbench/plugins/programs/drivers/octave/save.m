function varargout = save(varargin)
% The built-in save, with a note in mvbench's journal. It runs in the caller's workspace, which has the variables.
    mvbench_mat_file('written', varargin);
    [varargout{1:nargout}] = evalin('caller', mvbench_call('save', varargin));
end
