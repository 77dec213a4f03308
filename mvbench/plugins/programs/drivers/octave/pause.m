function varargout = pause(varargin)
% The built-in pause, except that it does not wait for a key, which would never come.
    if nargin > 0
        [varargout{1:nargout}] = builtin('pause', varargin{:});
    end
end
