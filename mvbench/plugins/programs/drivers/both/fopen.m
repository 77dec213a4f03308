function varargout = fopen(varargin)
% The built-in fopen, with a note in mvbench's journal.
    if nargin > 1 && any(ismember(lower(char(varargin{2})), 'wa'))
        mvbench_note('written', varargin{1});
    elseif nargin > 1 && any(char(varargin{2}) == '+')
        mvbench_note('read or written', varargin{1});
    elseif nargin > 0
        mvbench_note('read', varargin{1});
    end
    [varargout{1:max(nargout, 1)}] = builtin('fopen', varargin{:});
end
